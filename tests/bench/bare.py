"""The two processor libraries on their own, with callbacks that do nothing."""

import skoolkit

from shared.machines.spectrum import cpu
from shared.machines.spectrum.models import MODELS
from shared.machines.vz200 import board, processor
from tests.bench.programs import START


class _Ports:
    border = 0

    def read_port(self, registers, port):
        return 0xFF

    def write_port(self, registers, port, value, delay):
        pass


def skoolkit_frame(program=None):
    """A function that runs a contended 48K frame of `program`, or of the ROM at its prompt."""
    model = MODELS["48"]
    memory = model.roms[0].ljust(START, b"\0") + (program or b"").ljust(0x10000 - START, b"\0")
    simulator = skoolkit.CCMIOSimulator(memory)
    simulator.set_tracer(_Ports())
    registers, length = simulator.registers, model.frame
    registers[cpu.PC], registers[cpu.SP] = START if program else 0, 0xBF00

    def frame():
        simulator.trace(None, cpu.NOWHERE, 0, length, True, None, None, None, None, None)
        registers[cpu.T] -= length

    for _ in range(0 if program else 150):  # The ROM tests the memory first.
        frame()
    return frame


def z80_frame(program):
    """A function that runs a VZ200 frame of `program`."""
    machine = processor.z80.Z80Machine()
    machine.set_memory_block(START, program)
    machine.mark_addrs(0, board.VIDEO, machine.WRITE_MARK)
    machine.set_write_callback(lambda address, value: None)
    machine.set_input_callback(lambda port: 0xFF)
    machine.pc, machine.sp = START, 0xBF00

    def frame():
        machine.ticks_to_stop = board.FRAME
        while not machine.run() & machine._TICKS_LIMIT_HIT:
            pass

    return frame
