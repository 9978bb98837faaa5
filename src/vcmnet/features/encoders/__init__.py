"""Pretrained speech encoders: fetched once into a folder, then run offline."""

from vcmnet.features.encoders.fetch import fetch
from vcmnet.features.encoders.pooled import PooledEncoder

__all__ = ["PooledEncoder", "fetch"]
