"""What the learner does differently when it predicts a number."""
