// Constants of the two parameter sets, and the arithmetic on trits. Compile this file first.
//
// A set is named by its degree n. Polynomials move in words of eight coefficients, the lowest
// power in the highest bits, as on the wire. A trit is two bits: 0, 1, or 2 for -1.

`default_nettype none

package wattle_pkg;

  localparam int CoeffBits = 11;  // q = 2048
  localparam int WordBits = 8 * CoeffBits;
  localparam int TritsBits = 8 * 2;  // a word of trits, or of coefficients modulo 4
  localparam int PositionBits = 11;  // of a coefficient in its polynomial: n < 2048
  localparam int IndexBits = PositionBits - 3;  // of a word in its polynomial
  localparam int AddrBits = 1 + IndexBits;  // of a word in the multiplier's memory: h, then e
  localparam int RankBits = 8;  // of a term in its list: 2 * weight(n) < 256
  localparam int BusBits = 64;  // PDI and DO
  localparam int HashWordBits = 32;

  localparam logic [255:0] Sha256Initial =
      256'h6a09e667_bb67ae85_3c6ef372_a54ff53a_510e527f_9b05688c_1f83d9ab_5be0cd19;

  // The number of +1 terms in F and in r, which is also that of -1 terms, and dm0.
  function automatic int weight(input int n);
    weight = n == 1499 ? 79 : 63;
  endfunction

  // The length of the salt b, which is also that of the key prefix hTrunc.
  function automatic int salt_bytes(input int n);
    salt_bytes = n == 1499 ? 32 : 24;
  endfunction

  function automatic logic [23:0] oid(input int n);
    oid = n == 1499 ? 24'h000605 : 24'h000505;
  endfunction

  // The fewest index candidates, and mask bytes, that run short with probability below 2^-65 each.
  function automatic int candidates(input int n);
    candidates = n == 1499 ? 249 : 203;
  endfunction

  function automatic int mask_bytes(input int n);
    mask_bytes = n == 1499 ? 368 : 275;
  endfunction

  function automatic int message_bytes(input int n);
    message_bytes = 3 * (n - 1) / 16 - 1 - salt_bytes(n);
  endfunction

  // The length of a ciphertext or a public key.
  function automatic int packed_bytes(input int n);
    packed_bytes = (CoeffBits * n + 7) / 8;
  endfunction

  // How many groups of eight hold `count` things: bytes on a bus, or coefficients.
  function automatic int words(input int count);
    words = (count + 7) / 8;
  endfunction

  function automatic logic [1:0] trit_negate(input logic [1:0] x);
    trit_negate = {x[0], x[1]};
  endfunction

  // (x + y) mod 3, as plain logic: a carry chain would be larger.
  function automatic logic [1:0] trit_add(input logic [1:0] x, input logic [1:0] y);
    trit_add = {x == 2'd0 ? y[1] : x[0] ? y[0] : y == 2'd0, x == 2'd0 ? y[0] : x[0] ? y == 2'd0 : y[1]};
  endfunction

endpackage

`default_nettype wire
