"""From questions to answers: the straight line, second opinions and resuming."""
