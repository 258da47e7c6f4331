"""Tag embeddings and the Siamese network. Its modules load gensim and torch, so import them late."""
