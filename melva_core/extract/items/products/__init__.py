"""A product's title, price, SKU and stock."""

from melva_core.extract.items.products.complete import complete_product
from melva_core.extract.items.products.forms import product_form

__all__ = ["complete_product", "product_form"]
