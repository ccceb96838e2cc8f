// Unpacks a public key or a ciphertext into words for the multiplier's memory.
//
// The first Lanes coefficients are written again after the last one, so that no window wraps. N is
// no multiple of eight, so each word of that copy is made from two words of the original.

`default_nettype none

module wattle_loader #(
    parameter  int N         = 1499,
    parameter  int Lanes     = 56,
    localparam int CoeffBits = wattle_pkg::CoeffBits,
    localparam int WordBits  = wattle_pkg::WordBits,
    localparam int IndexBits = wattle_pkg::IndexBits,
    localparam int AddrBits  = wattle_pkg::AddrBits,
    localparam int BusBits   = wattle_pkg::BusBits
) (
    input  wire                 clk_i,
    input  wire                 erase_i,       // write zero to every address, in 512 cycles
    input  wire                 clear_i,       // high between polynomials
    input  wire                 ciphertext_i,  // which half of the memory to fill
    input  wire                 in_valid_i,
    output logic                in_ready_o,
    input  wire  [ BusBits-1:0] in_data_i,
    output logic                write_o,
    output logic [AddrBits-1:0] addr_o,
    output logic [WordBits-1:0] data_o,
    output logic                done_o,
    output logic                filler_o       // with done_o: a bit after the last coefficient was set
);

  localparam logic [IndexBits-1:0] LastWord = IndexBits'(wattle_pkg::words(N) - 1);
  localparam int Used = CoeffBits * (N % 8);  // bits of the last word
  localparam int Free = WordBits - Used;

  logic [WordBits-1:0] word;
  logic [Free-1:0] head_q;  // the first coefficients, which fill up the last word
  logic [IndexBits-1:0] index_q;
  logic unpacked, valid, last, copy_q;

  assign valid = !clear_i && unpacked && !done_o;
  assign last  = index_q == LastWord;

  wattle_gearbox #(
      .In  (BusBits),
      .Out (WordBits),
      .Unit(8)
  ) u_unpack (
      .clk_i,
      .clear_i,
      .in_valid_i,
      .in_ready_o,
      .in_data_i,
      .out_valid_o(unpacked),
      .out_ready_i(!copy_q),
      .out_data_o (word)
  );

  always_ff @(posedge clk_i) begin
    write_o <= valid || erase_i;
    if (erase_i) addr_o <= write_o ? addr_o + 1'b1 : '0;
    else addr_o <= {ciphertext_i, copy_q ? LastWord + index_q : index_q};

    if (clear_i) begin
      {data_o, head_q, index_q, copy_q, done_o, filler_o} <= '0;
    end else if (valid && copy_q) begin
      data_o <= {data_o[Used-1:0], word[WordBits-1-:Free]};
      copy_q <= 1'b0;
    end else if (valid) begin
      data_o <= {word[WordBits-1-:Used], last ? head_q : word[Free-1:0]};
      if (index_q == '0) head_q <= word[WordBits-1-:Free];
      index_q  <= index_q + 1'b1;
      copy_q   <= index_q < IndexBits'(Lanes / 8);
      done_o   <= last;
      filler_o <= word[Free-1:0] != '0;
    end
  end

endmodule

`default_nettype wire
