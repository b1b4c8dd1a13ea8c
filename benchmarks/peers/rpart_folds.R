# For each ARFF file, whose first column is the fold, writes each row's prediction and leaves.
library(rpart)

one_standard_error_tree <- function(rows) {
  set.seed(0)
  tree <- rpart(y ~ ., rows, cp = 0, xval = 10)
  path <- tree$cptable
  best <- which.min(path[, "xerror"])
  within <- path[, "xerror"] <= path[best, "xerror"] + path[best, "xstd"]
  prune(tree, cp = path[which(within)[1], "CP"])
}

for (file in commandArgs(trailingOnly = TRUE)) {
  rows <- foreign::read.arff(file)
  out <- data.frame(guess = rep(NA, nrow(rows)), leaves = NA)
  for (fold in unique(rows$fold)) {
    test <- rows$fold == fold
    tree <- one_standard_error_tree(rows[!test, -1])
    guess <- predict(tree, rows[test, -1], type = if (is.factor(rows$y)) "class" else "vector")
    out$guess[test] <- as.vector(guess)
    out$leaves[test] <- sum(tree$frame$var == "<leaf>")
  }
  write.table(out, paste0(file, ".rpart"), sep = ",", row.names = FALSE, col.names = FALSE)
}
