"""`essaylens evaluate`: every method of the two papers, the verdict and the baselines, on one labelled set."""
