"""What `lab.machine` gives: one interface, over our own simulators or over a monitor in another process."""

from .base import UNWRITTEN, Machine
from .monitored import MonitoredMachine
from .simulated import AvrMachine, CortexMachine, SimulatedMachine

__all__ = ["UNWRITTEN", "AvrMachine", "CortexMachine", "Machine", "MonitoredMachine", "SimulatedMachine"]
