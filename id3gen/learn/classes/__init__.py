"""What the learner does differently when it predicts classes."""
