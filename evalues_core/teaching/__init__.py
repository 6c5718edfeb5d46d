"""The mathematics behind the lessons."""
