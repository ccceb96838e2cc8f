// Queues R mod 4 as the rows finish, and gives it to the hash with SHA-256's padding.

`default_nettype none

module wattle_mask_seed #(
    parameter int N = 1499,
    localparam int TritsBits = wattle_pkg::TritsBits,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     erase_i,
    input  wire                     run_i,        // low empties it
    input  wire                     in_valid_i,
    input  wire  [   TritsBits-1:0] in_data_i,    // zero after coefficient N - 1
    output logic                    out_valid_o,
    input  wire                     out_ready_i,
    output logic [HashWordBits-1:0] out_data_o,
    output logic                    out_last_o
);

  localparam int Bytes = (N + 3) / 4;
  localparam logic [6:0] StoredWords = 7'(wattle_pkg::words(N) / 2);  // whole, in both sets
  localparam logic [6:0] LastWord = 7'((Bytes + 8) / 64 * 16 + 15);

  logic [7:0] written_q;  // in half words
  logic [6:0] next_q, index_q;
  logic [HashWordBits-1:0] stored;
  logic advance, available;

  assign advance   = !out_valid_o || out_ready_i;
  assign available = next_q != written_q[7:1] || next_q == StoredWords;

  wattle_erasable_ram #(
      .Width(HashWordBits),
      .AddrBits(7),
      .Parts(2)
  ) u_queue (
      .clk_i,
      .erase_i,
      .write_i({in_valid_i && !written_q[0], in_valid_i && written_q[0]}),
      .write_addr_i(written_q[7:1]),
      .write_data_i({2{in_data_i}}),
      .read_i(advance),
      .read_addr_i(next_q),
      .read_data_o(stored)
  );

  // The words after StoredWords have been zero since the last erasure.
  assign out_last_o = index_q == LastWord;
  assign out_data_o = stored | (index_q == 7'(Bytes / 4) ? 32'h8000_0000 >> 8 * (Bytes % 4) : '0) |
                      (out_last_o ? 32'(8 * Bytes) : '0);

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {written_q, next_q, index_q, out_valid_o} <= '0;
    end else begin
      written_q <= written_q + 8'(in_valid_i);
      if (advance) begin
        next_q <= next_q + 7'(available);
        index_q <= next_q;
        out_valid_o <= available;
      end
    end
  end

endmodule

`default_nettype wire
