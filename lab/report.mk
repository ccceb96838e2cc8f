# Every generated table and chart in docs/ and the README, from one run of the benchmark and the studies.

.PHONY: report

report: docs
	@tools/need.sh $(VENV) base ../lab/report/requirements
	$(PYTHON) -m lab.report build/bench.json
