"""Running generated code in real engines, and comparing it with the model."""
