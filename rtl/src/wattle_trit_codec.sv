// Converts M = salt || length || message || zeros to the trits T and back, a byte a cycle.
//
// Three bits v stand for the trits v / 3 and v mod 3. Decoding checks the pairs, the length and the
// padding. The last trit needs no check of its own: paired with a zero, it lands in the padding.

`default_nettype none

module wattle_trit_codec #(
    parameter int N = 1499,
    localparam int TritsBits = wattle_pkg::TritsBits,
    localparam int BusBits = wattle_pkg::BusBits
) (
    input  wire                  clk_i,
    input  wire                  encode_i,
    input  wire                  decode_i,
    input  wire  [          7:0] length_i,
    // The current byte of M, as a place in each of wattle_message's memories.
    output logic [          7:0] text_place_o,
    output logic [          5:0] tail_place_o,
    // Encoding. The memories answer a cycle later.
    input  wire  [  BusBits-1:0] text_i,
    input  wire  [  BusBits-1:0] tail_i,
    output logic                 trits_valid_o,
    output logic [TritsBits-1:0] trits_o,
    // Decoding, at up to five words in eight cycles.
    input  wire                  trits_valid_i,
    input  wire  [TritsBits-1:0] trits_i,
    output logic [          7:0] byte_o,
    output logic                 salt_valid_o,
    output logic                 length_valid_o,
    output logic                 text_valid_o,
    output logic                 malformed_o
);

  localparam int SaltBytes = wattle_pkg::salt_bytes(N);
  localparam int MaxLength = wattle_pkg::message_bytes(N);
  localparam int Bytes = 12 * wattle_pkg::words(N) / 8;  // whole, in both sets
  // The trits of 0 to 7, and the numbers of the pairs (0, 0) to (3, 3).
  localparam logic [31:0] Pairs = 32'h9865_4210;
  localparam logic [63:0] Numbers = 64'h0000_0776_0543_0210;

  logic [8:0] place_q;  // counted from the first byte of the message: negative in the salt
  logic in_salt, at_length, reading, byte_valid_q;

  assign at_length = place_q == '1;
  assign in_salt = place_q[8] && !at_length;
  assign reading = encode_i && place_q != 9'(Bytes - SaltBytes - 1);
  assign text_place_o = place_q[7:0];
  assign tail_place_o = place_q[5:0] + 6'(SaltBytes + 1);

  always_ff @(posedge clk_i) begin
    place_q <= encode_i || decode_i ? place_q + 9'(reading || byte_valid_q) : 9'(-SaltBytes - 1);
  end

  // Encoding.
  logic [7:0] plain_q;
  logic [2:0] text_lane_q, tail_lane_q;
  logic [11:0] numbers;
  logic [ 2:1] read_q;
  logic salt_q, length_q, text_q, unused_encode_ready, unused_decode_ready;

  always_ff @(posedge clk_i) begin
    read_q <= {read_q[1], reading};
    {text_lane_q, tail_lane_q} <= ~{text_place_o[2:0], tail_place_o[2:0]};
    {salt_q, length_q, text_q} <= {in_salt, at_length, place_q < 9'(MaxLength)};
    plain_q <= salt_q ? tail_i[{tail_lane_q, 3'b0}+:8] : length_q ? length_i :
               text_q ? text_i[{text_lane_q, 3'b0}+:8] : '0;
  end

  wattle_gearbox #(
      .In  (8),
      .Out (12),
      .Unit(4)
  ) u_to_numbers (
      .clk_i,
      .clear_i(!encode_i),
      .in_valid_i(read_q[2]),
      .in_ready_o(unused_encode_ready),
      .in_data_i(plain_q),
      .out_valid_o(trits_valid_o),
      .out_ready_i(1'b1),
      .out_data_o(numbers)
  );

  // Decoding.
  logic [11:0] decoded;
  logic [7:0] next_byte;
  logic [3:0] no_number;
  logic next_valid;

  for (genvar k = 0; k < 4; k++) begin : g_pair
    assign trits_o[4*k+:4] = Pairs[{numbers[3*k+:3], 2'b0}+:4];
    assign decoded[3*k+:3] = Numbers[{trits_i[4*k+:4], 2'b0}+:3];
    assign no_number[k] = trits_i[4*k+:4] == {2'd2, 2'd2};
  end

  // Any k cycles bring at most (5k + 7) / 8 words, or 7.5k + 10.5 bits, while 8k may leave. So at
  // most 4 + 8 bits are left over in any cycle, and with this slack no word is ever refused.
  wattle_gearbox #(
      .In(12),
      .Out(8),
      .Unit(4),
      .Slack(8)
  ) u_to_bytes (
      .clk_i,
      .clear_i(!decode_i),
      .in_valid_i(trits_valid_i),
      .in_ready_o(unused_decode_ready),
      .in_data_i(decoded),
      .out_valid_o(next_valid),
      .out_ready_i(1'b1),
      .out_data_o(next_byte)
  );

  logic bad_pair, bad_length, bad_padding;

  assign salt_valid_o = byte_valid_q && in_salt;
  assign length_valid_o = byte_valid_q && at_length;
  assign text_valid_o = byte_valid_q && place_q < 9'(MaxLength);
  assign bad_pair = trits_valid_i && no_number != '0;
  assign bad_length = length_valid_o && byte_o > 8'(MaxLength);
  assign bad_padding = byte_valid_q && !place_q[8] && place_q[7:0] >= length_i && byte_o != '0;

  always_ff @(posedge clk_i) begin
    byte_o <= next_byte;
    byte_valid_q <= decode_i && next_valid;
    malformed_o <= decode_i && (malformed_o || bad_pair || bad_length || bad_padding);
  end

endmodule

`default_nettype wire
