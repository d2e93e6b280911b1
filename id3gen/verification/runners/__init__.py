"""One module a language, whose `run` gives the generated code's outputs for each row."""
