// Makes the mask from the hash stream and applies it: m' = T + mask, or T = m' - mask.
//
// The other operand is stored first. Then a fixed number of bytes is examined, one a cycle. When a
// word of the result appears depends on the bytes dropped; when done_o rises does not.

`default_nettype none

module wattle_masker #(
    parameter  int N            = 1499,
    parameter  int MaskBytes    = 368,                      // examined
    parameter  int MinCount     = 79,                       // dm0: m' must hold each trit this often
    localparam int TritsBits    = wattle_pkg::TritsBits,
    localparam int IndexBits    = wattle_pkg::IndexBits,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     erase_i,
    input  wire                     run_i,
    input  wire                     decrypt_i,
    input  wire                     operand_valid_i,
    input  wire  [   TritsBits-1:0] operand_i,
    input  wire                     stream_valid_i,
    output logic                    stream_ready_o,
    input  wire  [HashWordBits-1:0] stream_data_i,
    output logic                    result_valid_o,
    output logic [   TritsBits-1:0] result_o,         // zero after trit N - 1
    output logic                    done_o,
    output logic                    failed_o          // with done_o: the mask ran short, or m' is unbalanced
);

  localparam int DigitsBits = 5 * 2;  // the trits of one byte
  localparam int Words = wattle_pkg::words(N);
  localparam logic [7:0] LastUsed = ~(8'hff >> N % 8);
  // The last byte takes at most 6 cycles to reach result_o, whose users need at most 6 more.
  localparam int Settle = 12;

  // The five base-3 digits of a byte below 243, the lowest first.
  (* rom_style = "logic" *) logic [DigitsBits-1:0] digits[256];

  initial begin
    for (int v = 0; v < 256; v++) begin
      digits[v] = {2'(v % 3), 2'(v / 3 % 3), 2'(v / 9 % 3), 2'(v / 27 % 3), 2'(v / 81 % 3)};
    end
  end

  logic [8:0] elapsed_q;  // bytes examined, then cycles
  logic [8:0] needed_q;  // bytes still to accept; after them, anything fills up the last word
  logic [7:0] drawn, byte_q;
  logic [DigitsBits-1:0] digits_q;
  logic examining, tick, drawn_valid, byte_valid_q, accept, digits_valid_q;

  assign accept = byte_valid_q && byte_q < 8'd243;
  assign examining = elapsed_q < 9'(MaskBytes);
  assign tick = examining ? drawn_valid : !done_o;
  assign done_o = elapsed_q == 9'(MaskBytes + Settle);

  wattle_gearbox #(
      .In  (HashWordBits),
      .Out (8),
      .Unit(8)
  ) u_bytes (
      .clk_i,
      .clear_i(!run_i),
      .in_valid_i(stream_valid_i),
      .in_ready_o(stream_ready_o),
      .in_data_i(stream_data_i),
      .out_valid_o(drawn_valid),
      .out_ready_i(1'b1),
      .out_data_o(drawn)
  );

  always_ff @(posedge clk_i) begin
    elapsed_q <= run_i ? elapsed_q + 9'(tick) : '0;
    byte_q <= drawn;
    byte_valid_q <= run_i && examining && drawn_valid;
    digits_q <= digits[byte_q];
    digits_valid_q <= run_i && (needed_q == '0 || accept);
    needed_q <= run_i ? needed_q - 9'(accept && needed_q != '0) : 9'((N + 4) / 5);
  end

  logic [TritsBits-1:0] mask, mask_q, operand, result, masked_q;
  logic [IndexBits-1:0] written_q, index_q;
  logic [7:0] used_q, counted_q;
  logic mask_valid, take, taken_q, unused_ready;

  assign take = run_i && mask_valid && index_q != IndexBits'(Words);

  wattle_gearbox #(
      .In  (DigitsBits),
      .Out (TritsBits),
      .Unit(2)
  ) u_mask (
      .clk_i,
      .clear_i(!run_i),
      .in_valid_i(digits_valid_q),
      .in_ready_o(unused_ready),
      .in_data_i(digits_q),
      .out_valid_o(mask_valid),
      .out_ready_i(1'b1),
      .out_data_o(mask)
  );

  wattle_erasable_ram #(
      .Width(TritsBits),
      .AddrBits(IndexBits)
  ) u_operand (
      .clk_i,
      .erase_i,
      .write_i(operand_valid_i),
      .write_addr_i(written_q),
      .write_data_i(operand_i),
      .read_i(1'b1),
      .read_addr_i(index_q),
      .read_data_o(operand)
  );

  for (genvar k = 0; k < 8; k++) begin : g_lane
    logic [1:0] addend;
    assign addend = decrypt_i ? wattle_pkg::trit_negate(mask_q[2*k+:2]) : mask_q[2*k+:2];
    assign result[2*k+:2] = used_q[k] ? wattle_pkg::trit_add(operand[2*k+:2], addend) : '0;
  end

  always_ff @(posedge clk_i) begin
    written_q <= run_i ? written_q + IndexBits'(operand_valid_i) : '0;
    index_q <= run_i ? index_q + IndexBits'(take) : '0;
    taken_q <= take;
    mask_q <= mask;
    used_q <= !take ? '0 : index_q == IndexBits'(Words - 1) ? LastUsed : '1;

    result_valid_o <= taken_q;
    result_o <= result;
    masked_q <= decrypt_i ? operand : result;
    counted_q <= used_q;
  end

  // For each trit, a counter falls from MinCount - 1 and stops once it is negative.
  localparam int CountBits = $clog2(MinCount);
  logic [2:0] enough;

  for (genvar t = 0; t < 3; t++) begin : g_count
    logic [CountBits:0] missing_q;
    logic [3:0] found, found_q;

    always_comb begin
      found = '0;
      for (int k = 0; k < 8; k++) found = found + 4'(counted_q[k] && masked_q[2*k+:2] == 2'(t));
    end

    assign enough[t] = missing_q[CountBits];

    always_ff @(posedge clk_i) begin
      found_q <= found;
      if (!run_i) missing_q <= (CountBits + 1)'(MinCount - 1);
      else if (!enough[t]) missing_q <= missing_q - (CountBits + 1)'(found_q);
    end
  end

  assign failed_o = index_q != IndexBits'(Words) || enough != '1;

endmodule

`default_nettype wire
