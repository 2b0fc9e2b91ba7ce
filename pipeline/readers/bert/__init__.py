"""BERT-MC: its input, its network and its runtimes."""
