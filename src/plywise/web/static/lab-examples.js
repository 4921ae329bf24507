// Small trees, each of which shows one idea.

export const EXAMPLES = {
  "Three by three": "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]",
  "A deep cut": "[5, [[[4, 9], [7, 8]], [6, 3]]]",
  "Cuts on both sides": "[[[5, 6], [7, 4]], [[3, 2], [9, 8]], [[6, 1], [8, 9]]]",
  "A bound is not a tie": "[safe: [3], trap: [3, -100]]",
  "The worst move order": "[[7, 4, 1], [8, 5, 2], [9, 6, 3]]",
  "A sure thing or a gamble": "[sure: 2, gamble: chance[0.9: 1, 0.1: 20]]",
  "Dice between the moves":
    "[chance[0.9: [2, 5], 0.1: [3, 7]],\n chance[0.9: [1, 6], 0.1: [4, 8]]]",
  "Three players":
    "[[[(1, 2, 6), (4, 2, 3)],\n  [(6, 1, 2), (7, 4, 1)]],\n" +
    " [[(5, 1, 1), (1, 5, 2)],\n  [(7, 7, 1), (5, 4, 5)]]]",
};
