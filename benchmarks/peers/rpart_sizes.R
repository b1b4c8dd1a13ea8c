# As rpart_folds.R, for each limit on the leaves in turn. The first argument lists those limits.
library(rpart)

arguments <- commandArgs(trailingOnly = TRUE)
limits <- as.integer(strsplit(arguments[1], ",")[[1]])
for (file in arguments[-1]) {
  rows <- foreign::read.arff(file)
  out <- lapply(limits, function(limit) data.frame(guess = rep(NA, nrow(rows)), leaves = NA))
  for (fold in unique(rows$fold)) {
    test <- rows$fold == fold
    whole <- rpart(y ~ ., rows[!test, -1], cp = 0, xval = 0)
    for (size in seq_along(limits)) {
      path <- whole$cptable
      tree <- prune(whole, cp = min(path[path[, "nsplit"] < limits[size], "CP"]))
      guess <- predict(tree, rows[test, -1], type = if (is.factor(rows$y)) "class" else "vector")
      out[[size]]$guess[test] <- as.vector(guess)
      out[[size]]$leaves[test] <- sum(tree$frame$var == "<leaf>")
    }
  }
  name <- paste0(file, ".rpart-", arguments[1])
  write.table(do.call(rbind, out), name, sep = ",", row.names = FALSE, col.names = FALSE)
}
