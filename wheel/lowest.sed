# From pyproject.toml to the same project with every dependency at its floor, for `make test-lowest`.
/^requires-python/!s/>=/==/g
