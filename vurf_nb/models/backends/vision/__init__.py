"""The vision models: detector, grounder, masks and pose."""
