"""GenMC (Huang et al., 2022): generate a clue from the question, then read the options with it."""
