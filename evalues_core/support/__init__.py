"""Plumbing that every other room may use."""
