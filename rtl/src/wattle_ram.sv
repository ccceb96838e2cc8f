// A memory with one write port and one registered read port, for block or distributed RAM.
//
// Reading an address while it is being written gives an undefined word. Nothing here relies on it.

`default_nettype none

module wattle_ram #(
    parameter int Width    = 8,  // bits in a word
    parameter int AddrBits = 4,
    parameter int Parts    = 1   // equal parts of a word with a write enable each
) (
    input  wire                 clk_i,
    input  wire  [   Parts-1:0] write_i,
    input  wire  [AddrBits-1:0] write_addr_i,
    input  wire  [   Width-1:0] write_data_i,
    input  wire                 read_i,
    input  wire  [AddrBits-1:0] read_addr_i,
    output logic [   Width-1:0] read_data_o
);

  localparam int Part = Width / Parts;

  (* no_rw_check *) logic [Width-1:0] cells_q[1<<AddrBits];

  always_ff @(posedge clk_i) begin
    for (int p = 0; p < Parts; p++) begin
      if (write_i[p]) cells_q[write_addr_i][Part*p+:Part] <= write_data_i[Part*p+:Part];
    end
    if (read_i) read_data_o <= cells_q[read_addr_i];
  end

endmodule

`default_nettype wire
