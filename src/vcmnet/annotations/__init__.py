"""Readers that turn each annotation format into the key child's vocalisations."""

from vcmnet.annotations.formats import FORMATS, format_of, read_annotation
from vcmnet.annotations.segment import Annotation, Region, Segment

__all__ = ["FORMATS", "Annotation", "Region", "Segment", "format_of", "read_annotation"]
