# A regular package, since one of the real servers installs another that is called tests.
