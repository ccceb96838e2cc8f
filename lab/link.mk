demo: need-python need-link
	$(PYTHON) -m lab.demo

.PHONY: demo
