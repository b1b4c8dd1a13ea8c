import java.io.PrintWriter;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** For each ARFF file, whose first column is the fold, writes each row's prediction and leaves. */
public class J48Folds {
  public static void main(String[] paths) throws Exception {
    for (String path : paths) {
      Instances rows = DataSource.read(path);
      double[] folds = rows.attributeToDoubleArray(0);
      int nFolds = (int) rows.attributeStats(0).numericStats.max + 1;
      rows.deleteAttributeAt(0);
      rows.setClassIndex(rows.numAttributes() - 1);
      J48[] trees = new J48[nFolds];
      for (int fold = 0; fold < nFolds; fold++) {
        Instances train = new Instances(rows, 0);
        for (int row = 0; row < folds.length; row++) {
          if (folds[row] != fold) train.add(rows.instance(row));
        }
        trees[fold] = new J48();
        trees[fold].buildClassifier(train);
      }
      try (PrintWriter out = new PrintWriter(path + ".J48")) {
        for (int row = 0; row < folds.length; row++) {
          J48 tree = trees[(int) folds[row]];
          Instance unseen = rows.instance(row);
          String guess = rows.classAttribute().value((int) tree.classifyInstance(unseen));
          out.println(guess + "," + tree.measureNumLeaves());
        }
      }
    }
  }
}
