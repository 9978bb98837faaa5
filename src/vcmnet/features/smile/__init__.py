"""openSMILE's feature sets, from one engine that is kept alive."""
