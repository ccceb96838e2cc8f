/* For all RV32 kernels. Arguments arrive in a0-a7. A kernel keeps s0-s11, gp and tp. */
