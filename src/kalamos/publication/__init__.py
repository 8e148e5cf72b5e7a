"""The parts of an edition, from one document: two texts, an apparatus and an index."""
