"""`essaylens dataset`: paper 1's pairwise set (section 3), from people's texts and an endpoint."""
