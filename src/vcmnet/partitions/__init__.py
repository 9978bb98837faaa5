"""Which vocalisations train, which are held out, and why the others are not used."""

from vcmnet.partitions.coverage import missing_classes, shares_children
from vcmnet.partitions.folds import split_folds
from vcmnet.partitions.main import split_main

__all__ = ["missing_classes", "shares_children", "split_folds", "split_main"]
