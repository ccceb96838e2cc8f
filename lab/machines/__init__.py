"""What `lab.machine` gives: one interface, over our own simulators or over a monitor in another process."""

from .base import UNWRITTEN, Machine
from .monitored import MonitoredMachine
from .simulated import SIMULATED_MACHINES, SimulatedMachine

__all__ = ["SIMULATED_MACHINES", "UNWRITTEN", "Machine", "MonitoredMachine", "SimulatedMachine"]
