"""From a model to a program that any language can spell."""
