"""Language packs: the card, tensor access and the catalog of installed packs."""
