"""Every phrase, in English and Chinese."""
