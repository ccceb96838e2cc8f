// NTRUEncrypt SVES encryption and decryption, in constant time. docs/reference/fpga.md has the protocol.
//
//            Lanes  HashCores
//   small       56          2
//   fast       504          4

`default_nettype none

module wattle_ntru #(
    parameter int N = 1499,  // 1087 for ees1087ep1, 1499 for ees1499ep1
    parameter int Lanes = 56,  // coefficients summed at once: 24, 56, 120, 248 or 504
    parameter int HashCores = 2,  // 1 to 4
    // For tests only: other values make the salt retry and the shortfalls common.
    parameter int Candidates = wattle_pkg::candidates(N),
    parameter int MaskBytes = wattle_pkg::mask_bytes(N),
    parameter int MinCount = wattle_pkg::weight(N)
) (
    input  wire         clk_i,
    input  wire         rst_i,        // synchronous; erases the keys
    // Instructions, public keys, messages and ciphertexts.
    input  wire         pdi_valid_i,
    output logic        pdi_ready_o,
    input  wire  [63:0] pdi_data_i,
    // Private keys.
    input  wire         sdi_valid_i,
    output logic        sdi_ready_o,
    input  wire  [15:0] sdi_data_i,
    // Random bits for the salts.
    input  wire         rdi_valid_i,
    output logic        rdi_ready_o,
    input  wire  [31:0] rdi_data_i,
    // Ciphertexts, messages and statuses.
    output logic        do_valid_o,
    input  wire         do_ready_i,
    output logic [63:0] do_data_o,
    output logic        do_last_o     // marks the status, which ends every operation
);

  localparam int WordBits = wattle_pkg::WordBits;
  localparam int TritsBits = wattle_pkg::TritsBits;
  localparam int PositionBits = wattle_pkg::PositionBits;
  localparam int IndexBits = wattle_pkg::IndexBits;
  localparam int AddrBits = wattle_pkg::AddrBits;
  localparam int RankBits = wattle_pkg::RankBits;
  localparam int BusBits = wattle_pkg::BusBits;
  localparam int HashWordBits = wattle_pkg::HashWordBits;

  // Elaboration stops here, with the missing module's name as the message.
  if (N != 1087 && N != 1499) begin : g_bad_set
    wattle_error_n_must_be_1087_or_1499 u_error ();
  end
  if (Lanes < 24 || Lanes > 504 || Lanes + 8 != 1 << $clog2(Lanes + 8)) begin : g_bad_lanes
    wattle_error_lanes_must_be_24_56_120_248_or_504 u_error ();
  end
  if (HashCores < 1 || HashCores > 4) begin : g_bad_cores
    wattle_error_hash_cores_must_be_1_to_4 u_error ();
  end

  // The buses and the phases.
  logic [BusBits-1:0] request, reply, word, ciphertext, message;
  logic [7:0] announced_length, length;
  logic request_valid, request_ready, reply_valid, reply_ready, reply_last;
  logic word_valid, loader_ready, ciphertext_valid, send_next;
  logic erase, decrypt, load_polynomial, load_private, load_text, load_salt, blind, mask, multiply, send;
  logic polynomial_done, filler, text_loaded, key_ready, sampler_done, sampler_short;
  logic mask_done, mask_failed, malformed, product_done, differs;

  wattle_skid #(
      .Width(BusBits)
  ) u_pdi (
      .clk_i,
      .rst_i,
      .in_valid_i (pdi_valid_i),
      .in_ready_o (pdi_ready_o),
      .in_data_i  (pdi_data_i),
      .out_valid_o(request_valid),
      .out_ready_i(request_ready),
      .out_data_o (request)
  );

  wattle_skid #(
      .Width(65)
  ) u_do (
      .clk_i,
      .rst_i,
      .in_valid_i (reply_valid),
      .in_ready_o (reply_ready),
      .in_data_i  ({reply_last, reply}),
      .out_valid_o(do_valid_o),
      .out_ready_i(do_ready_i),
      .out_data_o ({do_last_o, do_data_o})
  );

  wattle_control #(
      .N(N)
  ) u_control (
      .clk_i,
      .rst_i,
      .pdi_valid_i(request_valid),
      .pdi_ready_o(request_ready),
      .pdi_data_i(request),
      .sdi_valid_i,
      .sdi_ready_o,
      .sdi_data_i,
      .do_valid_o(reply_valid),
      .do_ready_i(reply_ready),
      .do_data_o(reply),
      .do_last_o(reply_last),
      .word_valid_o(word_valid),
      .loader_ready_i(loader_ready),
      .word_o(word),
      .length_o(announced_length),
      .erase_o(erase),
      .decrypt_o(decrypt),
      .load_polynomial_o(load_polynomial),
      .load_private_o(load_private),
      .load_text_o(load_text),
      .load_salt_o(load_salt),
      .blind_o(blind),
      .mask_o(mask),
      .multiply_o(multiply),
      .send_o(send),
      .polynomial_done_i(polynomial_done),
      .filler_i(filler),
      .text_loaded_i(text_loaded),
      .salt_wanted_i(rdi_ready_o),
      .key_ready_i(key_ready),
      .sampler_done_i(sampler_done),
      .sampler_short_i(sampler_short),
      .mask_done_i(mask_done),
      .mask_failed_i(mask_failed || malformed),
      .product_done_i(product_done),
      .differs_i(differs),
      .ciphertext_valid_i(ciphertext_valid),
      .ciphertext_i(ciphertext),
      .message_i(message),
      .message_length_i(length),
      .reply_ready_o(send_next)
  );

  // The message and the two seeds, which take turns at the hash.
  logic [HashWordBits-1:0] blinding_seed, mask_seed, stream;
  logic [TritsBits-1:0] encoded, residues, recovered, masker_result;
  logic blinding_seed_valid, blinding_seed_ends, blinding_seed_last, mask_seed_valid, mask_seed_last;
  logic seed_ready, stream_valid, sampler_ready, masker_ready;
  logic encoded_valid, ring_valid, masker_valid;

  wattle_message #(
      .N(N)
  ) u_message (
      .clk_i,
      .erase_i(erase),
      .load_text_i(load_text),
      .load_key_i(load_polynomial && !decrypt),
      .word_valid_i(word_valid && (load_text || loader_ready)),
      .word_i(word),
      .length_i(announced_length),
      .text_loaded_o(text_loaded),
      .load_salt_i(load_salt),
      .salt_valid_i(rdi_valid_i),
      .salt_ready_o(rdi_ready_o),
      .salt_i(rdi_data_i),
      .encode_i(mask && !decrypt),
      .decode_i(mask && decrypt),
      .trits_valid_i(masker_valid),
      .trits_i(masker_result),
      .trits_valid_o(encoded_valid),
      .trits_o(encoded),
      .malformed_o(malformed),
      .seed_i(blind),
      .hide_length_i(decrypt),
      .seed_valid_o(blinding_seed_valid),
      .seed_ready_i(seed_ready),
      .seed_data_o(blinding_seed),
      .seed_ends_o(blinding_seed_ends),
      .seed_last_o(blinding_seed_last),
      .send_i(send),
      .out_next_i(send_next),
      .out_data_o(message),
      .length_o(length)
  );

  wattle_mask_seed #(
      .N(N)
  ) u_mask_seed (
      .clk_i,
      .erase_i(erase),
      .run_i(mask),
      .in_valid_i(mask && ring_valid),
      .in_data_i(residues),
      .out_valid_o(mask_seed_valid),
      .out_ready_i(seed_ready),
      .out_data_o(mask_seed),
      .out_last_o(mask_seed_last)
  );

  wattle_hash_stream #(
      .Cores(HashCores)
  ) u_hash (
      .clk_i,
      .run_i(blind || mask),
      .in_valid_i(mask ? mask_seed_valid : blinding_seed_valid),
      .in_ready_o(seed_ready),
      .in_data_i(mask ? mask_seed : blinding_seed),
      .in_ends_i(mask ? mask_seed_last : blinding_seed_ends),
      .in_last_i(mask ? mask_seed_last : blinding_seed_last),
      .out_valid_o(stream_valid),
      .out_ready_i(mask ? masker_ready : sampler_ready),
      .out_data_o(stream)
  );

  // Encrypting, the trits of the message are stored before the mask seed can have been hashed.
  wattle_masker #(
      .N(N),
      .MaskBytes(MaskBytes),
      .MinCount(MinCount)
  ) u_masker (
      .clk_i,
      .erase_i(erase),
      .run_i(mask),
      .decrypt_i(decrypt),
      .operand_valid_i(mask && (decrypt ? ring_valid : encoded_valid)),
      .operand_i(decrypt ? recovered : encoded),
      .stream_valid_i(stream_valid),
      .stream_ready_o(masker_ready),
      .stream_data_i(stream),
      .result_valid_o(masker_valid),
      .result_o(masker_result),
      .done_o(mask_done),
      .failed_o(mask_failed)
  );

  // The products: F * e while a decryption is masking, r * h otherwise.
  logic [WordBits-1:0] loaded, product;
  logic [PositionBits-1:0] position, term_position;
  logic [AddrBits-1:0] loaded_addr;
  logic [RankBits-1:0] rank;
  logic kept, sampled_last, term_valid, term_negative, term_last, loaded_valid, product_valid;
  logic private_product, multiplying;

  assign private_product = decrypt && mask;
  assign multiplying = multiply && !product_done;

  wattle_sampler #(
      .N(N),
      .Candidates(Candidates)
  ) u_sampler (
      .clk_i,
      .draw_i(blind),
      .load_i(load_private),
      .erase_i(erase),
      .stream_valid_i(stream_valid),
      .stream_ready_o(sampler_ready),
      .stream_data_i(stream),
      .key_valid_i(sdi_valid_i),
      .key_ready_o(key_ready),
      .key_data_i(sdi_data_i),
      .kept_o(kept),
      .position_o(position),
      .rank_o(rank),
      .last_o(sampled_last),
      .done_o(sampler_done),
      .short_o(sampler_short)
  );

  wattle_terms #(
      .N(N)
  ) u_terms (
      .clk_i,
      .erase_i(erase),
      .run_i(multiplying),
      .private_i(private_product || load_private),
      .kept_i(kept),
      .position_i(position),
      .rank_i(rank),
      .last_i(sampled_last),
      .term_valid_o(term_valid),
      .term_position_o(term_position),
      .term_negative_o(term_negative),
      .term_last_o(term_last)
  );

  wattle_loader #(
      .N(N),
      .Lanes(Lanes)
  ) u_loader (
      .clk_i,
      .erase_i(erase),
      .clear_i(!load_polynomial),
      .ciphertext_i(decrypt),
      .in_valid_i(word_valid),
      .in_ready_o(loader_ready),
      .in_data_i(word),
      .write_o(loaded_valid),
      .addr_o(loaded_addr),
      .data_o(loaded),
      .done_o(polynomial_done),
      .filler_o(filler)
  );

  wattle_multiplier #(
      .N(N),
      .Lanes(Lanes)
  ) u_multiplier (
      .clk_i,
      .run_i(multiplying),
      .ciphertext_i(private_product),
      .write_i(loaded_valid),
      .write_addr_i(loaded_addr),
      .write_data_i(loaded),
      .term_valid_i(term_valid),
      .term_position_i(term_position),
      .term_negative_i(term_negative),
      .term_last_i(term_last),
      .product_valid_o(product_valid),
      .product_o(product)
  );

  wattle_ring #(
      .N(N)
  ) u_ring (
      .clk_i,
      .erase_i(erase),
      .run_i(multiply || send),
      .decrypt_i(decrypt),
      .check_i(decrypt && !mask),
      .load_i(loaded_valid),
      .load_addr_i(loaded_addr[IndexBits-1:0]),
      .load_data_i(loaded),
      .product_valid_i(product_valid),
      .product_i(product),
      .product_done_o(product_done),
      .differs_o(differs),
      .masked_valid_i(masker_valid && !decrypt),
      .masked_i(masker_result),
      .result_valid_o(ring_valid),
      .residues_o(residues),
      .masked_o(recovered),
      .send_i(send && !decrypt),
      .out_valid_o(ciphertext_valid),
      .out_ready_i(send_next),
      .out_data_o(ciphertext)
  );

endmodule

`default_nettype wire
