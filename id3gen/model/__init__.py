"""What a model is and means, and its file. Nothing here needs NumPy or Polars."""
