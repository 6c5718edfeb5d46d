"""The lessons' pictures: one idea each, in type large enough for a projector."""
