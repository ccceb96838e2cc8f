// Gives the hash sData = OID || message || salt || key prefix, with SHA-256's padding.
//
// Each word is the OR of two streams: the message, moved by the three bytes of the OID, and the
// tail, moved by the length too. So a secret length steers addresses and shifts, but no timing.

`default_nettype none

module wattle_blinding_seed #(
    parameter int N = 1499,
    localparam int BusBits = wattle_pkg::BusBits,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     run_i,
    input  wire                     hide_length_i,  // send as many blocks as the longest message needs
    input  wire  [             7:0] length_i,       // steady from two cycles before run_i
    // wattle_message's memories, which answer a cycle later.
    output logic                    read_o,
    output logic [             4:0] text_addr_o,
    output logic [             2:0] tail_addr_o,
    input  wire  [     BusBits-1:0] text_i,
    input  wire  [     BusBits-1:0] tail_i,
    output logic                    out_valid_o,
    input  wire                     out_ready_i,
    output logic [HashWordBits-1:0] out_data_o,
    output logic                    out_ends_o,     // the last word of the padding
    output logic                    out_last_o      // the last word to hash
);

  localparam int TailBytes = 2 * wattle_pkg::salt_bytes(N);
  localparam logic [2:0] LastBlock = 3'((3 + wattle_pkg::message_bytes(N) + TailBytes + 8) / 64);

  logic [8:0] tail_start_q, bytes_q;
  logic [2:0] end_block_q;

  always_ff @(posedge clk_i) begin
    tail_start_q <= 9'(length_i) + 9'd3;
    bytes_q <= 9'(length_i) + 9'(3 + TailBytes);
    end_block_q <= 3'((bytes_q + 9'd8) >> 6);
  end

  // Stage 0 reads. The tail's index is negative until its first word is due.
  logic [6:0] index_q;
  logic [7:0] tail_index_q;

  assign read_o = !out_valid_o || out_ready_i;
  assign text_addr_o = index_q[5:1];
  assign tail_addr_o = tail_index_q[3:1];

  // Stage 1 has the words, and the three bytes before each. The text ends in a word of zeros.
  logic valid_q, text_low_q, tail_low_q, in_text_q, in_tail_q, marker_q, ends_q, last_q;
  logic [HashWordBits-1:0] text, tail, shifted_tail;
  logic [23:0] text_before_q, tail_before_q;

  assign text = !in_text_q ? '0 : text_low_q ? text_i[31:0] : text_i[63:32];
  assign tail = !in_tail_q ? {marker_q, 31'b0} : tail_low_q ? tail_i[31:0] : tail_i[63:32];
  assign shifted_tail = 32'({tail_before_q, tail} >> {tail_start_q[1:0], 3'b0});

  always_ff @(posedge clk_i) begin
    if (read_o) begin
      index_q <= index_q + 1'b1;
      tail_index_q <= tail_index_q + 1'b1;

      valid_q <= 1'b1;
      {text_low_q, tail_low_q} <= {index_q[0], tail_index_q[0]};
      in_text_q <= !index_q[6];
      in_tail_q <= tail_index_q < 8'(TailBytes / 4);
      marker_q <= tail_index_q == 8'(TailBytes / 4);
      ends_q <= index_q == {end_block_q, 4'hf};
      last_q <= index_q == {hide_length_i ? LastBlock : end_block_q, 4'hf};

      out_valid_o <= valid_q;
      out_data_o <= {text_before_q, text[31:24]} | shifted_tail | (ends_q ? 32'({bytes_q, 3'b0}) : '0);
      {out_ends_o, out_last_o} <= {ends_q, last_q};
      text_before_q <= valid_q ? text[23:0] : wattle_pkg::oid(N);
      tail_before_q <= valid_q ? tail[23:0] : '0;
    end
    if (!run_i) begin
      {index_q, valid_q, out_valid_o} <= '0;
      tail_index_q <= 8'd0 - 8'(tail_start_q[8:2]);
    end
  end

endmodule

`default_nettype wire
