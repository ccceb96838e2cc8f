// Holds h and e, and every cycle gives consecutive coefficients from any starting point.
//
// Word w lies in bank w mod Banks, so any Banks consecutive words can be read at once. A rotator
// then brings the first coefficient wanted to the top, two bits of the start at each stage. If the
// start has an odd number of bits to rotate by, its lowest is left to the accumulators.

`default_nettype none

module wattle_window #(
    parameter int Banks = 8,  // a power of two
    localparam int CoeffBits = wattle_pkg::CoeffBits,
    localparam int WordBits = wattle_pkg::WordBits,
    localparam int PositionBits = wattle_pkg::PositionBits,
    localparam int AddrBits = wattle_pkg::AddrBits
) (
    input  wire                       clk_i,
    input  wire                       write_i,
    input  wire  [      AddrBits-1:0] write_addr_i,
    input  wire  [      WordBits-1:0] write_data_i,
    input  wire  [    PositionBits:0] start_i,       // in coefficients; e begins at 2048
    output logic [WordBits*Banks-1:0] window_o       // 1 + $clog2(8 * Banks) / 2 cycles later
);

  localparam int BankBits = $clog2(Banks);
  localparam int TurnBits = BankBits + 3;
  localparam int Stages = TurnBits / 2;
  localparam int Width = WordBits * Banks;

  logic [Width-1:0] words;  // bank 0 highest
  logic [AddrBits-1-BankBits:0] line, next_line;
  logic [Banks-1:0] passed;  // the banks before the start's
  logic unused_lowest_bit;

  assign unused_lowest_bit = start_i[0];
  assign passed = ~({Banks{1'b1}} << start_i[TurnBits-1:3]);
  assign line = start_i[PositionBits:TurnBits];
  assign next_line = line + 1'b1;

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    wattle_ram #(
        .Width(WordBits),
        .AddrBits(AddrBits - BankBits)
    ) u_bank (
        .clk_i,
        .write_i(write_i && write_addr_i[BankBits-1:0] == BankBits'(b)),
        .write_addr_i(write_addr_i[AddrBits-1:BankBits]),
        .write_data_i,
        .read_i(1'b1),
        .read_addr_i(passed[b] ? next_line : line),
        .read_data_o(words[Width-1-WordBits*b-:WordBits])
    );
  end

  for (genvar s = 0; s < Stages; s++) begin : g_stage
    localparam int Bit = TurnBits - 2 * (s + 1);
    localparam int Step = CoeffBits << Bit;
    logic [Width-1:0] in, out;
    logic [2*s+1:0] select_q;  // this stage's two bits of the start, delayed to meet their words

    always_ff @(posedge clk_i) select_q <= (2 * s + 2)'({select_q, start_i[Bit+:2]});

    if (s == 0) begin : g_first
      assign in = words;
    end else begin : g_later
      assign in = g_stage[s-1].out;
    end

    wattle_mux4 #(
        .Width(Width)
    ) u_turn (
        .clk_i,
        .select_i(select_q[2*s+:2]),
        .in0_i(in),
        .in1_i({in[Width-1-Step:0], in[Width-1-:Step]}),
        .in2_i({in[Width-1-2*Step:0], in[Width-1-:2*Step]}),
        .in3_i({in[Width-1-3*Step:0], in[Width-1-:3*Step]}),
        .out_o(out)
    );
  end

  assign window_o = g_stage[Stages-1].out;

endmodule

`default_nettype wire
