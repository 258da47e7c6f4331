"""Turns the features of candidates into probabilities, by fitted weights, and chooses one or abstains."""
