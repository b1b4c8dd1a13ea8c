"""Running the learner again, a node at a time, to record why it chose what it did."""
