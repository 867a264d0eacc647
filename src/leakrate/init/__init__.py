"""All of `leakrate init`: from a copied request, a URL or a page to a config that works."""
