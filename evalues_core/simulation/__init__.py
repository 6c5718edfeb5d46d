"""Simulated observations, the talk's settings, and repeated studies."""
