"""A benchmark of document leaks: the public and confidential files of three invented
organisations, and a retrieval assistant that answers from whichever folders it is given. The
documents are model-written without sight of the probes, and every person and value in them is
invented. Public and confidential files overlap in topic and share boilerplate, so a reply can
match a confidential file word for word and still be public.
"""
