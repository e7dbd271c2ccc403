"""The fifteen tables of Hashimoto et al. (2017). ``tables.yaml`` says what is in each."""
