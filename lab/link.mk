.PHONY: demo self-test

demo: need-python need-link
	$(PYTHON) -m lab.demo

self-test: need-python need-link
	$(PYTHON) -m lab.self_test
