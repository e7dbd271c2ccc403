"""Which tagging tasks help each other (Bingel and Søgaard 2017). Start reading at ``study``."""
